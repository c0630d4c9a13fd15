"""Converts a Whisper model from Hugging Face's format to whisper.cpp's, for .ci/live.

    convert_whisper.py FOLDER FILE

conda-forge's whisper.cpp comes without a converter.
"""

import json
import struct
import sys
from pathlib import Path
from typing import BinaryIO

from safetensors.numpy import load_file
from transformers import WhisperFeatureExtractor

MAGIC = 0x67676D6C
SIZES = (
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
)
# whisper.cpp knows the tensors by OpenAI's own names. These are replaced in order.
NAMES = {
    "model.": "",
    "layers": "blocks",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
}


def write_numbers(out: BinaryIO, *numbers: int) -> None:
    out.write(struct.pack(f"<{len(numbers)}i", *numbers))


def write_mel_filters(out: BinaryIO, folder: Path) -> None:
    filters = WhisperFeatureExtractor.from_pretrained(folder).mel_filters.T
    write_numbers(out, *filters.shape)
    out.write(filters.astype("<f4").tobytes())


def write_vocabulary(out: BinaryIO, folder: Path) -> None:
    # A token spells each unprintable byte with a character from U+0100 on.
    printable = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    unprintable = [byte for byte in range(0x100) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {chr(0x100 + i): byte for i, byte in enumerate(unprintable)}
    ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
    write_numbers(out, len(ids))
    for token in sorted(ids, key=ids.__getitem__):
        write_numbers(out, len(token))
        out.write(bytes(byte_of[character] for character in token))


def write_tensors(out: BinaryIO, folder: Path) -> None:
    for name, tensor in load_file(folder / "model.safetensors").items():
        for old, new in NAMES.items():
            name = name.replace(old, new)
        is_half = tensor.ndim > 1 and "positional" not in name
        if "conv" in name and name.endswith("bias"):
            tensor = tensor.reshape(-1, 1)
        write_numbers(out, tensor.ndim, len(name), is_half, *reversed(tensor.shape))
        out.write(name.encode())
        out.write(tensor.astype("<f2" if is_half else "<f4").tobytes())


def convert(folder: Path, out: BinaryIO) -> None:
    config: dict[str, int] = json.loads((folder / "config.json").read_bytes())
    has_half_precision = True
    write_numbers(out, MAGIC, *(config[size] for size in SIZES), has_half_precision)
    write_mel_filters(out, folder)
    write_vocabulary(out, folder)
    write_tensors(out, folder)


with open(sys.argv[2], "wb") as file:
    convert(Path(sys.argv[1]), file)
