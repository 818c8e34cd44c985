# For a function that whichloop._recorder.Patches puts in place of another.
#
# It takes the replaced function's arguments, padded with unused words to five, and then a pointer
# to this struct.

ctypedef struct Replaced:
    void *handler
    void *original  # the next layer down, to which calls are passed on
    void *context  # as given to Patches
