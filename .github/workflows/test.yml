name: test

on: [push, pull_request]

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - if: runner.os == 'macOS'
        run: brew install micropython
      - name: Fetch the official Pico image, without which the chip tests skip
        if: runner.os == 'Linux'
        env:
          IMAGE: RPI_PICO-20250415-v1.25.0.uf2
          SHA256: e0c40eacf1afc550a6add74888c48bb981b28788a6d75a62a0e2444e997b9864
        run: |
          curl --fail --location --retry 3 --output "$RUNNER_TEMP/$IMAGE" \
            "https://micropython.org/resources/firmware/$IMAGE"
          echo "$SHA256  $RUNNER_TEMP/$IMAGE" | sha256sum --check
          echo "INCHBOT_UF2=$RUNNER_TEMP/$IMAGE" >> "$GITHUB_ENV"
      - run: make demo PYTHON=python
      - run: make test PYTHON=python
