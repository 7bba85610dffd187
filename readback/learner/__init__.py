"""What a learner does outside a notebook: the work folder, checks, the harness, saved chats."""
