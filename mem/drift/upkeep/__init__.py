"""Which passages nobody has checked since the code that they describe changed.

Nothing here proves a page wrong. It says where a reader should look.
"""
