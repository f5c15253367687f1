"""Mail, which carries logs and the codes that prove who someone is."""
