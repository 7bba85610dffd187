"""Record how a real tokenizer splits the texts that chapter 11 shows.

python -m tools.record_tokens .ollama/weights/tokenizer.json --model SmolLM2

It needs `pip install "tokenizers>=1"`. `.ci/ollama` downloads that file, which is the same for the
135M and the 360M model.

`tokens.json` has the `model`, the `sha256` of its tokenizer, and the `pieces` of each text.
"""

import argparse
import hashlib
import json
from importlib import import_module
from pathlib import Path

from lab.chapters.ch11_real_models import tokenizer
from lab.chapters.ch11_real_models.experiments import SYSTEM
from readback.files import replace_file

TEXTS = (
    "My name is Ada.",
    "My name is Ngozi.",
    "internationalization",
    "I picked 1677.",
    "Nazywam się Tomasz.",
    "我叫美。",
    f"<|im_start|>system\n{SYSTEM}<|im_end|>\n"
    "<|im_start|>user\nMy name is Ada.<|im_end|>\n<|im_start|>assistant\n",
)


def record(source: Path, model: str, file: Path) -> None:
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    real = import_module("tokenizers").Tokenizer.from_file(str(source)).compile()
    pieces = {
        text: [real.decode([each], skip_special_tokens=False) for each in real.encode(text).ids]
        for text in TEXTS
    }
    saved = tokenizer.PIECES.stamp({"model": model, "sha256": digest, "pieces": pieces})
    replace_file(file, (json.dumps(saved, indent=1, ensure_ascii=False) + "\n").encode())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("source", type=Path, help="a Hugging Face tokenizer.json")
    parser.add_argument("--model", required=True, help="the model's name, for the label")
    parser.add_argument("--to", type=Path, default=tokenizer.FILE)
    options = parser.parse_args()
    try:
        record(options.source, options.model, options.to)
    except (OSError, ImportError) as error:
        raise SystemExit(f"Nothing was recorded. {error}") from None
    print(f"Wrote the pieces of {len(TEXTS)} texts to {options.to}.")


if __name__ == "__main__":
    main()
