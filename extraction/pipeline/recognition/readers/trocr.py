"""Runs TrOCR models through transformers. This module needs the `trocr` extra."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
import transformers

from extraction.pipeline.recognition.ctc_decoding import DIGITS
from extraction.pipeline.recognition.readers.choosing import processor_folder, trocr_weights
from extraction.pipeline.recognition.readers.protocol import ReaderError, hash_files
from records.domain.cells import Line

MOST_TOKENS = 96  # generation would stop at 20
CPU_BATCH, CUDA_BATCH = 8, 128
LEAST_CONTRAST = 40  # grey levels; a crop with less is empty, and the model would invent text for it


class TrOcrReader:
    def __init__(self, name: str, folder: Path, device: str = "cpu", threads: int | None = None) -> None:
        if device != "cpu" and not torch.cuda.is_available():
            raise ReaderError("PyTorch finds no CUDA device")
        if threads:
            torch.set_num_threads(threads)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.name = name
        weights = trocr_weights(file.name for file in folder.iterdir())
        self.version = hash_files([folder / file for file in weights])
        self.batch_size = CPU_BATCH if device == "cpu" else CUDA_BATCH
        processor = processor_folder(folder)
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(processor)
        self.images = transformers.ViTImageProcessorPil.from_pretrained(processor)
        self.model: Any = transformers.VisionEncoderDecoderModel.from_pretrained(
            folder,
            dtype=torch.float32 if device == "cpu" else torch.float16,
            use_safetensors=weights[0].endswith(".safetensors"),
            weights_only=True,  # a pickle may hold tensors, and nothing that runs
        )
        self.model.to(device).eval()
        self._rebuild_sinusoids()

    def read(self, crops: Sequence[np.ndarray]) -> list[Line]:
        lines = [Line("")] * len(crops)
        inked = [index for index, crop in enumerate(crops) if crop.size and np.ptp(crop) >= LEAST_CONTRAST]
        # A batch takes as many steps as its longest text.
        inked.sort(key=lambda index: crops[index].shape[1] / crops[index].shape[0])
        for start in range(0, len(inked), self.batch_size):
            batch = inked[start : start + self.batch_size]
            for index, line in zip(batch, self._read_batch([crops[index] for index in batch]), strict=True):
                lines[index] = line
        return lines

    @torch.inference_mode()
    def _read_batch(self, crops: list[np.ndarray]) -> list[Line]:
        pictures = [cv2.cvtColor(crop, cv2.COLOR_GRAY2RGB) for crop in crops]
        pixels = self.images(pictures, return_tensors="pt", input_data_format="channels_last").pixel_values
        # Some models take 192 x 1024 with the position table of a square.
        size = np.broadcast_to(self.model.config.encoder.image_size, 2).tolist()
        resized = {"interpolate_pos_encoding": True} if list(pixels.shape[2:]) != size else {}
        output = self.model.generate(
            encoder_outputs=self.model.encoder(pixels.to(self.model.device, self.model.dtype), **resized),
            max_new_tokens=MOST_TOKENS,
            num_beams=1,
            do_sample=False,
            no_repeat_ngram_size=0,  # "1 1 1" is a good reading here
            use_cache=True,
            output_scores=True,
            return_dict_in_generate=True,
        )
        tokens = output.sequences[:, 1:]
        chances = torch.stack([step.float().softmax(1).amax(1) for step in output.scores], dim=1)
        ends = torch.isin(
            tokens, torch.tensor(self.model.generation_config.eos_token_id, device=tokens.device)
        )
        past_the_end = ends.cumsum(1) > ends.long()
        confidences = chances.masked_fill(past_the_end, 1).prod(1) * ends.any(
            1
        )  # a cut-off text is not trusted
        texts = self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [
            Line(" ".join(text.split()), round(confidence, DIGITS))
            for text, confidence in zip(texts, confidences.tolist(), strict=True)
        ]

    def _rebuild_sinusoids(self) -> None:
        """Fill the position table, which loading leaves empty: it is neither a weight nor a buffer."""
        for module in self.model.modules():
            if type(module).__name__ == "TrOCRSinusoidalPositionalEmbedding":
                table = module.get_embedding(len(module.weights), module.embedding_dim, module.padding_idx)
                module.weights = table.to(self.model.device, self.model.dtype)
