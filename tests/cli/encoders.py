"""Recordings saved the way that phones, browsers and editors save them."""

from fractions import Fraction

import av
import numpy as np
import soundfile


def by_ffmpeg(codec, layout="mono", **options):
    def save(path, samples, rate):
        with av.open(str(path), "w", options=options) as container:
            stream = container.add_stream(codec, rate, layout=layout, bit_rate=96_000)
            stream.codec_context.options = {"strict": "experimental"}
            planes = np.tile(samples, (stream.cctx.layout.nb_channels, 1))
            frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
            frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), 0
            container.mux(stream.encode(frame) + stream.encode(None))

    return save


def by_libsndfile(subtype, gains=(1,), **options):
    def save(path, samples, rate):
        soundfile.write(path, np.outer(samples, gains), rate, subtype, **options)

    return save


# File name: sample rate and writer.
FORMS = {
    "8 bit.wav": (16000, by_libsndfile("PCM_U8")),
    "16 bit.wav": (16000, by_libsndfile("PCM_16")),
    "24 bit.wav": (48000, by_libsndfile("PCM_24", format="WAVEX")),
    "32 bit.wav": (96000, by_libsndfile("PCM_32")),
    "float.wav": (192000, by_libsndfile("FLOAT")),
    "double.wav": (22050, by_libsndfile("DOUBLE")),
    "rf64.wav": (44100, by_libsndfile("PCM_16", format="RF64")),
    "telephone.wav": (8000, by_libsndfile("ULAW")),
    "stereo.wav": (44100, by_libsndfile("PCM_16", (1, 1))),
    "left silent.wav": (44100, by_libsndfile("PCM_16", (0, 1))),
    "right silent.wav": (44100, by_libsndfile("PCM_16", (1, 0))),
    "inverted.wav": (44100, by_libsndfile("PCM_16", (1, -1))),
    "eight channels.wav": (16000, by_libsndfile("PCM_16", (0, 0, 0, 0, 0, 1, 0, 0))),
    "王 小明：第一课.WAV": (16000, by_libsndfile("PCM_16")),
    "mac.aiff": (44100, by_libsndfile("PCM_16")),
    "apple.caf": (44100, by_libsndfile("PCM_16")),
    "sony.w64": (44100, by_libsndfile("PCM_16")),
    "sun.au": (16000, by_libsndfile("PCM_16")),
    "lossless.flac": (44100, by_libsndfile("PCM_24")),
    "editor.mp3": (44100, by_ffmpeg("libmp3lame", "stereo")),
    "variable rate.mp3": (44100, by_libsndfile("MPEG_LAYER_III")),
    "no header.mp3": (44100, by_ffmpeg("libmp3lame", write_xing="0")),
    "voice memo.m4a": (44100, by_ffmpeg("aac")),
    "web.m4a": (48000, by_ffmpeg("aac", "stereo", movflags="faststart")),
    "safari.mp4": (48000, by_ffmpeg("aac", movflags="empty_moov", frag_duration="500000")),
    "lossless.m4a": (44100, by_ffmpeg("alac")),
    "android.aac": (44100, by_ffmpeg("aac")),
    "vorbis.ogg": (44100, by_libsndfile("VORBIS")),
    "opus.ogg": (48000, by_ffmpeg("libopus")),
    "editor.webm": (48000, by_ffmpeg("libopus")),
    "no duration.webm": (48000, by_ffmpeg("libopus", "stereo", live="1")),
}
