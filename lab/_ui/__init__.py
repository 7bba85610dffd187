"""Drawing: templates, stylesheets and widgets. Nothing here decides what is right."""
