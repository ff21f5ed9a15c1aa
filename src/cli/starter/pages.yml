# Publishes the site to GitHub Pages. In the repository's settings, choose "GitHub Actions" as the source for Pages,
# and set the Actions variable CLUSTERDOCS_GIT to the git URL that you installed clusterdocs from.
name: Publish
on:
  push:
    branches: [main]
permissions:
  contents: read
  pages: write
  id-token: write
jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo install --locked --git "${CLUSTERDOCS_GIT:?set this Actions variable}" clusterdocs
        env:
          CLUSTERDOCS_GIT: ${{ vars.CLUSTERDOCS_GIT }}
      - run: clusterdocs policy check policies/*.toml
      - run: clusterdocs build --strict
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - uses: actions/deploy-pages@v4
