import formulas
from gpus import needs_gpu, use_gpus

pytestmark = needs_gpu


def test_formulas_agree_with_numpy_on_a_gpu(app):
    formulas.write_graph(app, kernel="expression_cuda")
    use_gpus(app, 1)
    app.run()
    formulas.check_results(app)
