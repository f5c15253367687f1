"""Discord as a platform, on discord.py. Only a config that names it imports this folder's modules.

`connection.py` logs in, and `client.py` hands each event to the part that it concerns. `venues.py` knows where the bot
can take part, `listening.py` hears messages, and `interactions.py` takes presses and slash commands. `posting.py` and
`private.py` send what `layout.py` has laid out. `link.py` puts these together behind the seam.
"""
