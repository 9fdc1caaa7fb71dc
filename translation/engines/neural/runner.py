"""The child process that holds a model. It answers on one connection, and ends when that closes.

It sends `{}` once loaded, and `{"text", "finished"}` for each `{"prompt", "sentence", "tokens"}`.
"""

import json
import os
import secrets
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

Generate = Callable[[str, str, int], tuple[str, bool]]

_CONTEXT_TOKENS = 4096
_BEAMS = 4
_TRADITIONAL_TOKEN = ">>cmn_Hant<<"


def load_gguf(path: str) -> Generate:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel = path, _CONTEXT_TOKENS, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    params.cache_ram_mib, params.ui, params.endpoint_slots = 0, False, False
    # It always listens somewhere: on a socket file that is gone at once, so nothing can connect.
    with tempfile.TemporaryDirectory() as folder:
        params.hostnames, params.api_keys = [f"{folder}/model.sock"], [secrets.token_hex()]
        server = xllamacpp.Server(params)

    def generate(prompt: str, sentence: str, tokens: int) -> tuple[str, bool]:
        request = {
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens": tokens,
            "temperature": 0,
            "cache_prompt": False,  # Or the answer would depend on the sentence before.
            "chat_template_kwargs": {"enable_thinking": False},
        }
        choice = server.handle_chat_completions(request)["choices"][0]
        return choice["message"]["content"] or "", choice["finish_reason"] == "stop"

    return generate


def load_transformers(name: str) -> Generate:
    import torch
    import transformers

    torch.set_num_threads(_threads())
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder and config.model_type != "marian":
        # Each has a way of its own to name the target language, and none takes a glossary.
        raise ValueError(f"{config.model_type} models are not supported")
    is_marian, on_gpu = config.is_encoder_decoder, torch.cuda.is_available()
    kind = transformers.AutoModelForSeq2SeqLM if is_marian else transformers.AutoModelForCausalLM
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if not (is_marian or tokenizer.chat_template):
        raise ValueError("it has no chat template, so it was not trained to follow a prompt")
    precision = "auto" if on_gpu else torch.float32  # Most CPUs are slow at 16 bits.
    model = kind.from_pretrained(name, trust_remote_code=False, dtype=precision)
    model.to("cuda" if on_gpu else "cpu")

    def translate(prompt: str, sentence: str, tokens: int) -> tuple[str, bool]:
        if _TRADITIONAL_TOKEN in tokenizer.supported_language_codes:
            sentence = f"{_TRADITIONAL_TOKEN} {sentence}"
        inputs = tokenizer(sentence, return_tensors="pt").to(model.device)
        options = {"num_beams": _BEAMS, "forced_eos_token_id": None}  # It would hide a cut.
        ids = model.generate(**inputs, max_new_tokens=tokens, **options)[0, 1:].tolist()
        is_whole = tokenizer.eos_token_id in ids and tokenizer.unk_token_id not in ids
        return tokenizer.decode(ids, skip_special_tokens=True), is_whole

    def chat(prompt: str, sentence: str, tokens: int) -> tuple[str, bool]:
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            add_generation_prompt=True,
            enable_thinking=False,
            return_dict=True,
            return_tensors="pt",
        ).to(model.device)
        output = model.generate(**inputs, max_new_tokens=tokens, do_sample=False)
        ids = output[0, inputs["input_ids"].shape[1] :]
        return tokenizer.decode(ids, skip_special_tokens=True), len(ids) < tokens

    return translate if is_marian else chat


def _threads() -> int:
    """One core is left for the web server."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(max((cores or 1) - 1, 1), 8)


def serve(connection: Connection, source: str) -> None:
    def send(**fields: Any) -> None:
        connection.send_bytes(json.dumps(fields).encode())

    try:
        generate = (load_gguf if source.lower().endswith(".gguf") else load_transformers)(source)
    except Exception as error:  # Each library has its own.
        send(error=str(error).strip().partition("\n")[0][:200] or type(error).__name__)
        return
    send()
    while True:
        asked = json.loads(connection.recv_bytes())
        try:
            text, finished = generate(asked["prompt"], asked["sentence"], asked["tokens"])
        except Exception as error:
            send(error=type(error).__name__)  # Its message might quote the patient's text.
        else:
            send(text=text, finished=finished)


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        serve(Connection(int(sys.argv[1])), sys.argv[2])
    os._exit(0)  # Without waiting for a runtime's threads.
