"""What people write in a fight: poses, posts and talk, and when each is finished."""
