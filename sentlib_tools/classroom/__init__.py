"""`sentlib grade --assignment`: from a class's download to its marks. Read the modules in this order:

students, roster, canvas, moodle   who is in the class, and each system's file formats
matching, file_choices, typed_ids  whose work each file is, and whose numbers it has
spreadsheets, manual_marks         the marks that the teacher enters
results                            each student's mark
feedback, class_page, class_report what is written
anonymization, lesson_demos        the class page's examples and demos
workflow                           the steps before and after the notebooks are run
"""
