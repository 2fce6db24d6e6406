"""Convert a small Llama-style chat model to the GGUF file that llama-server reads.

pip install gguf huggingface_hub ml_dtypes safetensors
python tests/entry/make_gguf.py smollm2.gguf
"""

import argparse
import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the bfloat16 of the weights)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def write_sizes(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def write_tokenizer(writer, tokenizer, chat_template):
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def interleave_halves(rows, heads):
    """llama.cpp rotates neighbouring rows of a head; the checkpoint pairs its two halves."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def write_tensors(writer, tensors, config, bits):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    kinds = gguf.GGMLQuantizationType
    for name in tensors.keys():  # noqa: SIM118 (it is not a dict)
        tensor, kind = tensors.get_tensor(name).astype(np.float32), None
        if (projection := name.split(".")[-2]) in heads:
            tensor = interleave_halves(tensor, heads[projection])
        if tensor.ndim == 2:
            kind = kinds.Q4_0 if bits == 4 and "embed" not in name else kinds.Q8_0
            tensor = gguf.quantize(tensor, kind)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor, raw_dtype=kind)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", default=MODEL, help="a SmolLM2 model's name on Hugging Face")
    parser.add_argument("--bits", type=int, choices=[4, 8], default=8, help="for each weight")
    arguments = parser.parse_args()
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    folder = Path(snapshot_download(arguments.model, allow_patterns=wanted))
    config, tokenizer, chat = (json.loads((folder / name).read_bytes()) for name in wanted[:3])

    writer = gguf.GGUFWriter(arguments.out, "llama", use_temp_file=True)
    write_sizes(writer, config)
    write_tokenizer(writer, tokenizer, chat["chat_template"])
    with safe_open(folder / wanted[3], "numpy") as tensors:
        write_tensors(writer, tensors, config, arguments.bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
