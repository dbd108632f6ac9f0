"""Programs from examples. It knows no dialogue, and no byte: its texts are in an alphabet of its own.

language   terms, types, operations, the interpreter, and the length of a program
search     enumeration forward, deduction backward, and the signatures that guide both
learning   one rule from its examples, repair, compression, and the network
"""
