#!/usr/bin/env python3
"""Accepts the inputs that were exported, by their SHA-256, and no others.

To add cases by hand, replace this with a validator that knows the bounds.
"""
import hashlib
import sys

KNOWN = """
{{&sums}}""".split()

if hashlib.sha256(sys.stdin.buffer.read()).hexdigest() not in KNOWN:
    print("this is not one of the exported inputs", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
