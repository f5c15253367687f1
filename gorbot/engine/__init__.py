"""The running bot's core: it holds the open fights, commits each decision, and delivers what is said."""
