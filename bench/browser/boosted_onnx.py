"""Fits CatBoost, with 100 trees of depth 6, to FOLDER/rows.json, and writes it to FOLDER/model.onnx."""

import json
import sys
from pathlib import Path

import onnx
from catboost import CatBoostClassifier

folder = Path(sys.argv[1])
learned = json.loads((folder / "rows.json").read_bytes())
path = str(folder / "model.onnx")
model = CatBoostClassifier(iterations=100, depth=6, thread_count=1, verbose=False, allow_writing_files=False)
model.fit(learned["rows"], learned["labels"], sample_weight=learned["weights"]).save_model(path, format="onnx")

# The last node turns the probabilities into maps, which onnxruntime-web cannot return.
exported = onnx.load(path)
graph = exported.graph
to_maps = graph.node.pop()
graph.node[0].output[list(graph.node[0].output).index(to_maps.input[0])] = "probabilities"
del graph.output[:]
graph.output.append(onnx.helper.make_tensor_value_info("probabilities", onnx.TensorProto.FLOAT, ["N", 2]))
onnx.save(exported, path)
