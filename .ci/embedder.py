"""Serves sentence-transformers models at /v1/embeddings on loopback, for .ci/live.

Ollama's converter cannot read the multilingual model's tokeniser.
"""

import json
import sys
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

from sentence_transformers import SentenceTransformer


@cache
def load(name: str) -> SentenceTransformer:
    return SentenceTransformer(f"sentence-transformers/{name}")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(b"{}")

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        vectors: list[list[float]] = load(request["model"]).encode(request["input"]).tolist()
        data = [{"index": i, "embedding": vector} for i, vector in enumerate(vectors)]
        self.answer(json.dumps({"data": data}).encode())

    def answer(self, body: bytes) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
