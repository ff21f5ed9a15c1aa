#!/bin/sh
# The project's tasks. Each sets up what it needs; tools go into a cache folder, never into the system's Rust.
set -eu
cd "$(dirname "$0")"

cache=${CLUSTERDOCS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/clusterdocs}
wasm=wasm32-unknown-unknown
PATH=$cache/tools/bin:$PATH

have() { command -v "$1" >/dev/null 2>&1; }
fail() { echo "x: $*" >&2; exit 1; }
has_wasm() { have rustc && [ -d "$(rustc --print target-libdir --target $wasm)" ]; }

need_rust() {
    has_wasm && return
    if [ ! -x "$cache/rust/bin/rustc" ]; then
        have rustup && rustup target add $wasm && return
        have micromamba || fail "Rust with the $wasm target is needed. Install rustup, or micromamba to fetch it from conda-forge."
        micromamba create --yes --quiet --prefix "$cache/rust" --file environment.yml
    fi
    PATH=$cache/rust/bin:$PATH
}

# need_packages COMMAND DEBIAN_PACKAGE...
need_packages() { have "$1" || install_packages "$@"; }

# install_packages WHAT DEBIAN_PACKAGE...
install_packages() {
    wanted=$1
    shift
    { have apt-get && [ "$(id -u)" = 0 ]; } || fail "$wanted is needed. On Debian: sudo apt-get install $*"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

need_bindgen() {
    version=$(cargo pkgid wasm-bindgen | sed 's/.*[@#]//')
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        cargo install wasm-bindgen-cli --version "$version" --locked --debug --root "$cache/tools"
}

need_node() {
    need_packages npm nodejs npm
    npm ls --prefix tests/browser >/dev/null 2>&1 || npm ci --prefix tests/browser --no-audit --no-fund
}

need_browser() {
    CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
    [ -n "$CHROMIUM" ] || { need_packages chromium chromium && CHROMIUM=$(command -v chromium); }
    need_packages chromedriver chromium-driver
    CHROMEDRIVER=$(command -v chromedriver)
    export CHROMIUM CHROMEDRIVER
    need_node
}

need_firefox() {
    FIREFOX=${FIREFOX:-$(command -v firefox-esr || command -v firefox || true)}
    [ -n "$FIREFOX" ] || { need_packages firefox-esr firefox-esr && FIREFOX=$(command -v firefox-esr); }
    export FIREFOX
}

# need_python FOLDER PACKAGE...
need_python() {
    folder=$cache/$1
    shift
    [ -e "$folder/ready" ] || { python3 -m venv "$folder" && "$folder/bin/pip" install --quiet "$@" && touch "$folder/ready"; }
    PATH=$folder/bin:$PATH
}

need_slurm() {
    need_packages slurmdbd slurm-wlm slurmdbd mariadb-server munge
    need_packages ip iproute2
    [ "$(id -u)" = 0 ] || fail "starting Slurm needs root"
}

need_actionlint() {
    PATH=$cache/actionlint/bin:$PATH
    have actionlint && return
    have micromamba || fail "actionlint is needed. Install it, or micromamba to fetch it from conda-forge."
    micromamba create --yes --quiet --prefix "$cache/actionlint" --channel conda-forge actionlint
}

build() { need_rust && cargo build --release --locked; }

# Lists the files from which a target starts.
fuzz_seeds() {
    case $1 in
    links) git ls-files tests/frozen ;;
    lint | markdown) git ls-files '*.md' tests/data/markdown tests/suite/lint.rs ;;
    slurm_conf) git ls-files tests/data/imports '*.conf' ;;
    slurm_output) git ls-files 'tests/data/aftermath/*.txt' '*sshare*' ;;
    *) git ls-files '*.sh' 'tests/findings/*.toml' ;;
    esac
}

# Runs the installed binary through a whole site, far from the checkout.
try_binary() (
    cd "$(mktemp -d "$scratch/site.XXXXXX")"
    "$1" init . && "$1" policy check policies/cluster.toml && "$1" build --strict
    [ "$(cat site/_clusterdocs/program-*/*.wasm | wc -c)" -gt 100000 ] || fail "$1 has no widgets inside"
    "$1" lint docs && "$1" embed --out tools && [ -s tools/clusterdocs.js ]
)

# Installs the hook from a clone, and expects it to pass a right example and stop a wrong one.
try_hook() (
    clone=$scratch/clone
    git clone --quiet . "$clone"
    cd "$(mktemp -d "$scratch/hook.XXXXXX")"
    git init --quiet
    clusterdocs init . >/dev/null
    git add .
    pre-commit try-repo "$clone" clusterdocs-lint --all-files
    printf '%s\n' '~~~bash' 'sbatch --mem=1.5G job.sh' '~~~' >docs/wrong.md
    printf '%s\n' '#!/bin/sh' '#SBATCH --time=2h' 'true' >wrong.sbatch
    git add .
    pre-commit try-repo "$clone" --all-files >said && fail "the hooks have passed wrong examples"
    grep '^docs/wrong.md:2:8: error' said && grep '^wrong.sbatch:2:9: error' said
)

# Leaves an archive and a wheel in target/dist. The binary is static, since clusters run old systems.
release() {
    need_rust
    need_packages python3 python3
    cargo rustc --release --locked --bin clusterdocs -- -C target-feature=+crt-static
    name=$(target/release/clusterdocs --version | tr ' ' -)-$(uname -m)-linux
    mkdir -p "target/dist/$name/completions"
    cp -R target/release/clusterdocs README.md CHANGELOG.md LICENSE docs "target/dist/$name"
    for shell in bash zsh fish; do
        target/release/clusterdocs completions $shell >"target/dist/$name/completions/clusterdocs.$shell"
    done
    archive=$PWD/target/dist/$name.tar.gz
    tar -czf "$archive" -C target/dist "$name"
    wheel=$(python3 tools/make_wheel.py "target/dist/$name/clusterdocs" "$PWD/target/dist")
}

task=${1:-help}
[ $# = 0 ] || shift
case $task in
build) build ;;
serve)
    need_rust
    exec cargo run --locked -- serve content "$@"
    ;;
quick)
    need_rust
    need_packages lua5.1 lua5.1
    [ $# != 0 ] || set -- architecture:: findings:: advice:: restart programs::
    cargo test --locked --no-default-features --test suite -- "$@"
    ;;
test)
    build
    need_bindgen
    need_browser
    need_firefox
    need_packages lua5.1 lua5.1
    cargo test --release --locked --lib --test suite
    need_packages python3 python3
    python3 tools/prove.py --replay tests/data/clusters --only verdict --only called-safe --only figure --fail-on figure
    cargo test --locked --target $wasm --no-default-features --test web
    need_python hosts 'mkdocs<2' mkdocs-material sphinx
    npm test --prefix tests/browser
    ;;
lint)
    need_rust
    cargo fmt --check
    rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
    cargo clippy --locked --no-default-features --all-targets -- -D warnings
    cargo clippy --locked --all-targets -- -D warnings
    cargo clippy --locked --target $wasm --no-default-features --features web --all-targets -- -D warnings
    need_packages shellcheck shellcheck
    shellcheck x .ci/run tools/*.sh src/admin/export/*.sh tools/killing/inputs/tasks/your_program
    shellcheck --shell sh src/cli/sbatch.sh
    need_actionlint
    actionlint src/cli/starter/pages.yml
    need_packages luacheck lua-check
    luacheck --quiet --config tools/luacheckrc --std lua51 src/admin/export/plugin/*.lua tests/suite/*.lua
    need_python linters ruff mypy
    ruff check --config tools/ruff.toml tools
    ruff format --config tools/ruff.toml --check tools
    mypy --strict tools
    need_node
    npm run lint --prefix tests/browser
    ;;
format)
    need_rust
    cargo fmt
    rustfmt --edition 2024 fuzz/fuzz_targets/*.rs
    need_python linters ruff mypy
    ruff format --config tools/ruff.toml tools
    need_node
    npm run format --prefix tests/browser
    ;;
icons)
    need_rust
    python3 tools/icons.py
    ;;
workbench)
    build
    need_bindgen
    have trunk || cargo install trunk --version 0.21.14 --locked --debug --root "$cache/tools"
    exec trunk serve "$@" --offline
    ;;
prove)
    case " $* " in
    *" -h "* | *" --help "*) exec python3 tools/prove.py --help ;;
    *" --replay"[\ =]*) ;;
    *" --release"[\ =]"22.05 "*) need_slurm ;;
    *)
        need_slurm
        need_packages mmdebstrap mmdebstrap
        ;;
    esac
    build
    python3 tools/prove.py --cache "$cache" "$@"
    ;;
kill-programs)
    need_packages python3 python3
    for package in $(python3 tools/kill_programs.py --packages "$@"); do
        dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null | grep -q ' installed$' ||
            install_packages "The package $package" "$package"
    done
    build
    python3 tools/kill_programs.py target/release/clusterdocs "$@"
    ;;
bench)
    build
    need_browser
    need_python peers mkdocs-material zensical
    have hugo || [ -d "$cache/hugo" ] || micromamba create --yes --quiet --prefix "$cache/hugo" --channel conda-forge hugo
    PATH=$cache/hugo/bin:$PATH
    python3 tools/bench.py target/release/clusterdocs "$@"
    npm run bench --prefix tests/browser
    ;;
compare)
    build
    need_python peers mkdocs-material zensical
    python3 tools/compare.py target/release/clusterdocs "$@"
    ;;
record-markdown)
    need_python peers mkdocs-material zensical
    python3 tools/record_markdown.py
    ;;
fuzz)
    need_rust
    have cargo-fuzz || cargo install cargo-fuzz --locked --debug --root "$cache/tools"
    target=${1:?name a file in fuzz/fuzz_targets}
    cargo fuzz run --sanitizer none "$target" -- -seed_inputs="$(fuzz_seeds "$target" | paste -sd ,)" \
        -max_total_time="${2:-600}" -max_len=4096 -timeout=10 -rss_limit_mb=1024 -dict=fuzz/words.dict
    ;;
try-install)
    need_rust
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cargo install --git "file://$PWD" --locked --root "$scratch/git" --target-dir "$scratch/target" clusterdocs
    try_binary "$scratch/git/bin/clusterdocs"
    cargo package --locked --no-verify
    tar -xzf target/package/clusterdocs-*.crate -C "$scratch"
    cargo install --path "$scratch"/clusterdocs-* --locked --root "$scratch/package" --target-dir "$scratch/target"
    try_binary "$scratch/package/bin/clusterdocs"
    release
    tar -xzf "$archive" -C "$scratch"
    ldd "$scratch/$name/clusterdocs" 2>&1 | grep -Eq 'statically|not a dynamic' || fail "the binary is not static"
    try_binary "$scratch/$name/clusterdocs"
    python3 -m venv "$scratch/venv"
    "$scratch/venv/bin/pip" install --quiet --no-index "$wheel"
    try_binary "$scratch/venv/bin/clusterdocs"
    "$scratch/venv/bin/pip" install --quiet pre-commit
    PATH=$scratch/venv/bin:$PATH
    export PRE_COMMIT_HOME="$scratch/pre-commit"
    try_hook
    echo "All four ways to install work, and so do the hooks."
    ;;
release)
    release
    printf '%s\n' "$archive" "$wheel"
    ;;
*)
    cat <<'TEXT'
Usage: ./x TASK

  serve               Build, and show the shipped site on 127.0.0.1:8000
  quick [FILTER...]   Run some native tests, without the widgets: seconds after an edit
  test                Run all tests: native, recorded clusters, widgets and end to end
  build               Leave the binary at target/release/clusterdocs
  lint                Run the formatters, linters and type checkers
  format              Format every source file
  icons               List the icon crates' names anew
  workbench           Show the widgets with live reload, through Trunk
  prove [OPTION...]   Compare the engine, the exported plugin and plans with Slurm (needs root), or --replay recordings
  kill-programs [ROW] Kill real programs, run them again, and compare with the checker (Debian 12)
  bench [SITE]        Measure the generator beside its peers, and the widgets
  compare SITE [REF]  Compare a site's pages with those that MkDocs builds, or has built in REF
  record-markdown     Record anew what Python-Markdown makes of the tests' pages
  fuzz TARGET [SECS]  Fuzz one parser
  try-install         Install from git, the package, the archive and the wheel, and use each
  release             Make a static archive and a Python wheel, for Linux machines without Rust
TEXT
    [ "$task" = help ]
    ;;
esac
