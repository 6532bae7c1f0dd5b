"""What the handout of an assignment imports. `sentlib_tools.assignments` writes the data that these modules read.

session                     the `handout` object: checks, drawn questions and the summary
student_ids                 which variant of a question a student gets
unpacking                   a teacher's exercises, rebuilt from data
sealing, serialization      the formats of that data
"""

lazy from sentlib.practice.handout.session import Handout

__all__ = ["Handout"]
