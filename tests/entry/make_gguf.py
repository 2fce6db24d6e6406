"""Convert a SmolLM2 or SmolLM3 chat model to the GGUF file that llama-server reads.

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
# By architecture, llama.cpp's name for the way that text is split before it becomes tokens.
SPLITTERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
# Both take this plain form of chat, which Ollama recognises too.
CHATML = (
    "{% for message in messages %}{{'<|im_start|>' + message['role'] + '\\n' + message['content']"
    " + '<|im_end|>' + '\\n'}}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)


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


def write_tokenizer(writer, tokenizer, splitter):
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = {**vocabulary, **special}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(CHATML)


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
    parser.add_argument("--model", default=MODEL, help="the model's name on Hugging Face")
    parser.add_argument("--bits", type=int, choices=[4, 8], default=8, help="for each weight")
    arguments = parser.parse_args()
    wanted = ["config.json", "tokenizer.json", "model*.safetensors"]
    folder = Path(snapshot_download(arguments.model, allow_patterns=wanted))
    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in wanted[:2])

    writer = gguf.GGUFWriter(arguments.out, config["model_type"], use_temp_file=True)
    write_sizes(writer, config)
    write_tokenizer(writer, tokenizer, SPLITTERS[config["model_type"]])
    for part in sorted(folder.glob(wanted[2])):
        with safe_open(part, "numpy") as tensors:
            write_tensors(writer, tensors, config, arguments.bits)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
