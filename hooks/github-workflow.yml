name: jitpredict
on:
  pull_request:
  merge_group:
  push:
    branches: [main] # The default branch: its runs fill the cache.
permissions:
  contents: read
  actions: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: OWNER/jitpredict@main
        with:
          fail-on: ${{ github.event_name == 'push' && 'never' || '' }}
