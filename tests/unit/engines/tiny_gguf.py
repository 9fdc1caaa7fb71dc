"""A model file that llama.cpp loads in a moment. All it ever writes is 好好好."""

import numpy
import pytest

WIDTH = 32
TOKENS = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "好"]


def write_tiny_gguf(path):
    pytest.importorskip("xllamacpp", reason="needs the gguf extra")
    import gguf

    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(4096)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(TOKENS)
    writer.add_token_scores([0.0] * len(TOKENS))
    writer.add_token_types([2, 3, 3, *[6] * 256, 1, 1])
    writer.add_chat_template("{% for message in messages %}{{ message.content }}{% endfor %}")
    ones = numpy.ones((len(TOKENS), WIDTH), numpy.float32)
    only_last = ones * (numpy.arange(len(TOKENS)) == len(TOKENS) - 1)[:, None]
    tensors = {"token_embd": ones, "output": only_last, "output_norm": ones[0]}
    tensors |= {f"blk.0.{name}_norm": ones[0] for name in ("attn", "ffn")}
    layers = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    tensors |= {f"blk.0.{name}": 0 * ones[:WIDTH] for name in layers}
    for name, tensor in tensors.items():
        writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
