# On each push, grade the exercise notebooks that you have started, with nbval.
# The run's page in the Actions tab shows a summary with feedback.
name: Grade my exercises

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"

      # course.zip is the source of the sentlib that made this folder. The course is not on PyPI,
      # so a package of that name there would be someone else's.
      - name: Install the course
        run: |
          python -m zipfile --extract .github/course.zip .course
          cd .course
          python -m pip install --requirement requirements.txt

      # The runner is a disposable virtual machine and the code is your own, so no sandbox is needed.
      - name: Grade
        run: |
          grade() { python -m sentlib grade exercises --skip-untouched --unconfined --report report; }
          grade && exit
          # The neural extra is large, so it is installed only if the report asks for it.
          grep --quiet "need the neural extra" report/summary.md
          python -m pip install --editable "./.course[neural]"
          grade

      - name: Write the summary
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
