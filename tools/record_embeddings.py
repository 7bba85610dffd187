"""Record a real model's embeddings of chapter 12's sentences.

python -m tools.record_embeddings

It downloads 23 MB from Hugging Face, and needs three packages that Readback does not:

pip install huggingface_hub onnxruntime "tokenizers<1"

The chapter's prose quotes some of the scores, so run its tests afterwards.

`embeddings.json` has `model`, `weights`, `date` and `vectors`: for each sentence, 384 signed bytes
in base64.
"""

import json
from base64 import b64encode
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import import_module

from lab import ScriptedModel, text_of, user
from lab.chapters.ch12_long_term_memory import embeddings, standins, story

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"


def sentences() -> Iterator[str]:
    """The text of every note that the chapter writes, and every question that it asks."""
    writer = ScriptedModel([standins.note_writer])
    for chat in (*story.CHATS, story.MOVE):
        reply = writer.complete(standins.NOTE_SYSTEM, [user(chat.said)])
        yield from (fact["text"] for fact in json.loads(text_of(reply)))
    yield from (*story.ASKED, *story.NEVER_SAID)


def main() -> None:
    download = import_module("huggingface_hub").hf_hub_download
    tokenizer = import_module("tokenizers").Tokenizer.from_file(download(MODEL, "tokenizer.json"))
    session = import_module("onnxruntime").InferenceSession(download(MODEL, WEIGHTS))
    vectors = {}
    for text in sentences():
        tokens = tokenizer.encode(text)
        ids = [id for id, real in zip(tokens.ids, tokens.attention_mask, strict=True) if real]
        inputs = {
            "input_ids": [ids],
            "attention_mask": [[1] * len(ids)],
            "token_type_ids": [[0] * len(ids)],
        }
        mean = session.run(None, inputs)[0][0].mean(axis=0)  # Over the sentence's tokens.
        small = (127 * mean / abs(mean).max()).round().astype("int8")
        vectors[text] = b64encode(small.tobytes()).decode()
    about = {"model": MODEL, "weights": WEIGHTS, "date": datetime.now(UTC).date().isoformat()}
    stored = {"format": embeddings.FORMAT, **about, "vectors": vectors}
    embeddings.FILE.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    print(f"Recorded {len(vectors)} sentences in {embeddings.FILE}.")


if __name__ == "__main__":
    main()
