# Publishes the site to GitHub Pages. In the repository's settings, choose "GitHub Actions" as the source for Pages,
# and set the Actions variable CLUSTERDOCS_GIT to the git URL that you installed clusterdocs from.
name: Publish
on:
  push:
    branches: [main]
permissions: {}
concurrency: pages
jobs:
  # This job runs others' code, so it may write nothing.
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # The pages' dates come from the whole history.
          fetch-depth: 0
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo install --locked --git "${CLUSTERDOCS_GIT:?set this Actions variable}" clusterdocs
        env:
          CLUSTERDOCS_GIT: ${{ vars.CLUSTERDOCS_GIT }}
      - run: clusterdocs policy check policies/*.toml
      - run: clusterdocs build --strict --out site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
