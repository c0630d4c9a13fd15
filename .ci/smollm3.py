"""Writes SmolLM3's safetensors as a GGUF file, for .ci/live.

Neither Ollama nor conda-forge's llama.cpp brings a converter that knows it.

    smollm3.py FOLDER FILE
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray


def tensors(file: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    """Yields each tensor's raw bfloat16 values, for which numpy has no type."""
    data = np.memmap(file, mode="r")
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, entry in json.loads(data[8:body].tobytes()).items():
        if name != "__metadata__":
            start, end = entry["data_offsets"]
            yield name, data[body + start : body + end].view(np.uint16).reshape(entry["shape"])


def interleaved(weights: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """llama.cpp rotates neighbouring rows of a head, where transformers rotates its halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tokeniser(out: gguf.GGUFWriter, folder: Path) -> None:
    tokeniser = json.loads((folder / "tokenizer.json").read_text())
    special: dict[str, int] = {token["content"]: token["id"] for token in tokeniser["added_tokens"]}
    ids: dict[str, int] = tokeniser["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.__getitem__)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("llama-bpe")
    out.add_token_list(tokens)
    # A server hides control tokens, and must not hide <tool_call> or <think>.
    kinds = {t: gguf.TokenType.CONTROL if t.startswith("<|") else gguf.TokenType.USER_DEFINED for t in special}
    out.add_token_types([kinds.get(t, gguf.TokenType.NORMAL) for t in tokens])
    out.add_token_merges([" ".join(pair) for pair in tokeniser["model"]["merges"]])
    out.add_add_bos_token(False)
    out.add_chat_template((folder / "chat_template.jinja").read_text())


def convert(folder: Path, file: Path) -> None:
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(file, "smollm3")
    out.add_name(folder.name)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    add_tokeniser(out, folder)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for part in sorted(folder.glob("*.safetensors")):
        for name, weights in tensors(part):
            target = names.get_name(name, try_suffixes=[".weight"])
            if count := heads.get(name.split(".")[-2]):
                weights = interleaved(weights, count)
            if weights.ndim == 1:  # llama.cpp wants norms as float32
                out.add_tensor(target, (weights.astype(np.uint32) << 16).view(np.float32))
            else:
                out.add_tensor(target, weights, raw_dtype=gguf.GGMLQuantizationType.BF16)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


convert(Path(sys.argv[1]), Path(sys.argv[2]))
