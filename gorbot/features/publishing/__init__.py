"""Publishing: which fights are on the site, and whose words go with them."""
