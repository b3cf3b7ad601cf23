"""Writes a Llama model of one small layer with random weights, as GGUF. It knows nothing, but a server can run it."""

import random
import struct
import sys
from pathlib import Path

WIDTH = 64
HEADS = 1
CONTEXT = 32768
ALIGNMENT = 32

# GGUF's numbers for the types of values, and for the kinds of tokens.
UINT32, INT32, FLOAT32, STRING, ARRAY = 4, 5, 6, 8, 9
NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6


def text(value: str) -> bytes:
    return struct.pack("<Q", len(value.encode())) + value.encode()


def typed(value: str | float) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", STRING) + text(value)
    return struct.pack("<II", UINT32, value) if isinstance(value, int) else struct.pack("<If", FLOAT32, value)


def array(kind: int, items: list[bytes]) -> bytes:
    return struct.pack("<IIQ", ARRAY, kind, len(items)) + b"".join(items)


def vocabulary() -> list[tuple[str, int]]:
    """A token for each character, with bytes for whatever else a brief holds."""
    special = [("<unk>", UNKNOWN), ("<s>", CONTROL), ("</s>", CONTROL)]
    characters = ["\u2581", *map(chr, range(ord("!"), ord("~") + 1))]
    return special + [(f"<0x{byte:02X}>", BYTE) for byte in range(256)] + [(each, NORMAL) for each in characters]


def metadata(tokens: list[tuple[str, int]]) -> dict[str, bytes]:
    return {
        "general.architecture": typed("llama"),
        "llama.context_length": typed(CONTEXT),
        "llama.embedding_length": typed(WIDTH),
        "llama.feed_forward_length": typed(WIDTH),
        "llama.block_count": typed(1),
        "llama.attention.head_count": typed(HEADS),
        "llama.attention.layer_norm_rms_epsilon": typed(1e-5),
        "tokenizer.ggml.model": typed("llama"),
        "tokenizer.ggml.tokens": array(STRING, [text(token) for token, _ in tokens]),
        "tokenizer.ggml.scores": array(FLOAT32, [struct.pack("<f", 0)] * len(tokens)),
        "tokenizer.ggml.token_type": array(INT32, [struct.pack("<i", kind) for _, kind in tokens]),
    }


def shapes(token_count: int) -> dict[str, list[int]]:
    norms = ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"]
    squares = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]
    return {
        **{name: [WIDTH, token_count] for name in ("token_embd", "output")},
        **{name: [WIDTH] for name in norms},
        **{f"blk.0.{name}": [WIDTH, WIDTH] for name in squares},
    }


def model() -> bytes:
    generator = random.Random(1)
    tokens = vocabulary()
    fields, tensors = metadata(tokens), shapes(len(tokens))
    head = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(fields))
    head += b"".join(text(name) + value for name, value in fields.items())
    data = b""
    for name, shape in tensors.items():
        # Of type 0, which is float32. Every size is a multiple of the alignment.
        head += text(f"{name}.weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, len(data))
        weights = [1.0] * WIDTH if len(shape) == 1 else [generator.gauss(0, 0.1) for _ in range(WIDTH * shape[1])]
        if name == "output":
            # Never among the likeliest, since random bytes are no UTF-8 and the server would refuse its own answer.
            first, end = (WIDTH * tokens.index((token, BYTE)) for token in ("<0x80>", "<0xFF>"))
            weights[first : end + WIDTH] = [0.0] * (end + WIDTH - first)
        data += struct.pack(f"<{len(weights)}f", *weights)
    return head + bytes(-len(head) % ALIGNMENT) + data


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(model())
