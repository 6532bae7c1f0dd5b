"""`sentlib assign`, and the marking of one submitted handout. Read the modules in this order:

assignment, items, settings_table   the TOML file
exercise_sets                       the exercises of a lesson, or of a teacher's directory
excerpts, names                     the cells that one exercise needs
handout, packing                    the notebook, and the data that `sentlib.practice.handout` reads from it
submitted, scoring                  what a submitted handout holds, and its verdicts
proof                               grade a solved and a blank handout
"""
