"""A real language model on loopback: a SmolLM2 from Hugging Face, served by llama.cpp."""

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

CACHE = Path(__file__).parent.parent / ".cache" / "gguf"


def converted(name: str) -> Path:
    """The model as an 8-bit GGUF file, which is the only form that llama.cpp reads."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors import safe_open

    path = CACHE / f"{name.split('/')[-1]}.gguf"
    if path.exists():
        return path
    folder = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    CACHE.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(path.with_suffix(".part"), "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary, special = tokenizer["model"]["vocab"], tokenizer["added_tokens"]
    types = dict.fromkeys((token["id"] for token in special), gguf.TokenType.CONTROL)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [types.get(id_, gguf.TokenType.NORMAL) for id_ in range(len(vocabulary))]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "pt") as tensors:
        for key in tensors.keys():  # noqa: SIM118
            weights, kind = tensors.get_tensor(key).float().numpy(), None
            if count := heads.get(key.split(".")[-2]):  # llama.cpp interleaves the rotary pairs
                pairs = weights.reshape(count, 2, -1, weights.shape[1])
                weights = np.swapaxes(pairs, 1, 2).reshape(weights.shape)
            if weights.ndim == 2:
                kind = gguf.GGMLQuantizationType.Q8_0
                weights = gguf.quantize(weights, kind)
            writer.add_tensor(names.get_name(key, (".weight",)), weights, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path.with_suffix(".part").rename(path)


@contextmanager
def serving(name: str, key: str = "") -> Iterator[str]:
    """The address of a `llama-server` that lasts as long as the block."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 4096".split()
    command = [
        "llama-server",
        "--model",
        converted(name),
        *options,
        *["--api-key", key] * bool(key),
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _is_ready(port):
                if server.poll() is not None:
                    raise RuntimeError(f"llama-server stopped with the code {server.returncode}")
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_ready(port: int) -> bool:
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx.TransportError:
        return False
