"""Holding a transcript against what one player saw. check/chat_*.js does the same, file for file.

A finding is a mismatch, where a line in the log contradicts the file, or a doubt, where something that decides the
result is on one side only. Absence is never a mismatch, and nor is anything that wrapping or trimming could cause.
"""
