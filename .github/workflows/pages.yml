# Publishes the web edition. In the repository's Settings > Pages, set Source to GitHub Actions.
# To leave out the solutions, add the repository variable PUBLISH_SOLUTIONS with the value false.
name: Pages

on:
  push:
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

jobs:
  build:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/setup-node@v7 # for npm, which downloads the pinned browser files
        with:
          node-version: 26
      - run: python -m pip install -r requirements.txt
      - run: python -m sentlib site site ${{ vars.PUBLISH_SOLUTIONS == 'false' && '--no-solutions' || '' }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
