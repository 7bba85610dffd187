# From the checkout: conda env create -f environment.yml && conda activate readback
name: readback
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - beautifulsoup4>=4.15
  - click>=8.2
  - filelock
  - ipykernel
  - ipywidgets>=8.1
  - jinja2
  - jupyterlab>=4.6
  - keyring
  - latex2mathml
  - markdown-it-py
  - mdit-py-plugins
  - nbclient
  - nbdime>=4
  - nbgrader>=0.9.5
  - nh3>=0.3
  - openpyxl
  - psutil
  - pygments
  - pytest
  - python-dateutil
  - python-tzdata
  - rapidfuzz
  - rich
  - anthropic  # These three are only for real models.
  - ollama-python
  - openai
  - pip
  - pip:
      - -e .
