"""The tests' subprocesses import this as they start. It spares them half a second for each password."""

import hashlib

_pbkdf2_hmac = hashlib.pbkdf2_hmac
hashlib.pbkdf2_hmac = lambda name, password, salt, iterations, length: _pbkdf2_hmac(name, password, salt, 1, length)
