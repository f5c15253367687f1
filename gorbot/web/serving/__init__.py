"""The site over HTTP. `server` runs it in this process, and `supervisor` in one of its own.

The bot imports only `supervisor`, and so never loads aiohttp.
"""
