"""The JupyterHub service that hands chapters out, takes them in and grades them at once."""

import logging

LOG_FORMAT = "[%(levelname).1s %(asctime)s readback] %(message)s"
log = logging.getLogger(__name__)
