name: audit
on: workflow_dispatch
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
    - uses: actions/checkout@v4
    - uses: bundlevet/bundlevet@main
      with:
        command: audit
        path: operators
        args: --shard ${{ matrix.shard }}/4 --fail-on never --format json=shard-${{ matrix.shard }}.json
    - uses: actions/upload-artifact@v4
      with:
        name: shard-${{ matrix.shard }}
        path: shard-*.json
  report:
    needs: shard
    runs-on: ubuntu-latest
    steps:
    - uses: actions/download-artifact@v4
      with:
        merge-multiple: true
    - uses: bundlevet/bundlevet@main
      with:
        command: report
        path: shard-1.json
        args: shard-2.json shard-3.json shard-4.json --format html=audit.html
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: audit
        path: audit.html
