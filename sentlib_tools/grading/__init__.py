"""`sentlib grade`. Read the modules in this order:

submission_search, archives which notebooks to grade
submission, check_cells     what a notebook holds
marking, runner, in_kernel  run one notebook under nbval, and give verdicts
kernel, sandbox, launcher   start a confined kernel, and terminate it
pool, reports, report_files grade a class, and write the results

An assignment adds sentlib_tools.assignments for one notebook, and sentlib_tools.classroom for the class.
"""
