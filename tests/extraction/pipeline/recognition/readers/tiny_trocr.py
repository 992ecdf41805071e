"""A TrOCR model with random weights, small enough to make in a test."""

import json

import torch
import transformers

TOKENS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *"abcdefgĠ"]
LAYERS = {"num_hidden_layers": 1, "num_attention_heads": 2, "hidden_size": 16}


def write_tiny_trocr(folder, learned_positions=True, size=(32, 32), processor="."):
    torch.manual_seed(3)
    encoder = transformers.ViTConfig(
        image_size=32, patch_size=8, intermediate_size=16, initializer_range=0.5, **LAYERS
    )
    decoder = transformers.TrOCRConfig(
        vocab_size=len(TOKENS),
        decoder_ffn_dim=16,
        init_std=0.7,
        use_learned_position_embeddings=learned_positions,
        tie_word_embeddings=False,
        **LAYERS,
    )
    config = transformers.VisionEncoderDecoderConfig.from_encoder_decoder_configs(encoder, decoder)
    model = transformers.VisionEncoderDecoderModel(config)
    model.generation_config.update(decoder_start_token_id=2, pad_token_id=1, eos_token_id=2)
    model.save_pretrained(folder)

    settings = folder / processor
    transformers.ViTImageProcessorPil(size={"height": size[0], "width": size[1]}).save_pretrained(settings)
    (settings / "vocab.json").write_text(json.dumps({token: index for index, token in enumerate(TOKENS)}))
    (settings / "merges.txt").write_text("#version: 0.2\n")
    (settings / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RobertaTokenizer"}))
    return folder
