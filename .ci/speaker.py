"""Serves one Piper voice at /v1/audio/speech on loopback, for .ci/live.

    speaker.py PORT VOICE.onnx

Any model and voice name will do. The formats are wav and opus.
"""

import io
import json
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy
import soundfile
import soxr
from piper import PiperVoice

OPUS_RATE = 48000
voice = PiperVoice.load(sys.argv[2])


def speak(text: str, audio_format: str) -> bytes:
    samples = numpy.concatenate([sentence.audio_float_array for sentence in voice.synthesize(text)])
    rate: int = voice.config.sample_rate
    file = io.BytesIO()
    if audio_format == "opus":
        soundfile.write(file, soxr.resample(samples, rate, OPUS_RATE), OPUS_RATE, format="OGG", subtype="OPUS")
    else:
        soundfile.write(file, samples, rate, format="WAV", subtype="PCM_16")
    return file.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(HTTPStatus.OK, "application/json", b"{}")

    def do_POST(self) -> None:
        request: dict[str, str] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = request.get("input", "").strip()
        audio_format = request.get("response_format", "mp3")
        if self.path != "/v1/audio/speech":
            self.refuse(HTTPStatus.NOT_FOUND, "there is only /v1/audio/speech")
        elif not text or audio_format not in ("wav", "opus"):
            self.refuse(HTTPStatus.BAD_REQUEST, "input is required, and response_format must be wav or opus")
        else:
            self.answer(HTTPStatus.OK, "audio/ogg" if audio_format == "opus" else "audio/wav", speak(text, audio_format))

    def refuse(self, status: HTTPStatus, message: str) -> None:
        self.answer(status, "application/json", json.dumps({"error": {"message": message}}).encode())

    def answer(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
