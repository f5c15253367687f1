"""Playing from a link: invitations, signing in, and all that the play page shows and sends."""
