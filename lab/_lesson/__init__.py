"""What `lab.lesson` is made of: questions, stored answers, and waking a notebook."""
