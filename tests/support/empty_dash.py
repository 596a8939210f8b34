"""The floor for the page benchmarks: one slider, one callback and one point, served as we are."""

from dash import Dash, Input, Output, dcc, html

from bandviz.web.server import listen, serve

app = Dash(__name__, enable_mcp=False, health_endpoint="healthz")
slider = dcc.Slider(0, 100, 1, value=50, id="slider", updatemode="drag", allow_direct_input=False)
app.layout = html.Div([slider, dcc.Graph(id="main-plot", config={"showSendToCloud": False})])


@app.callback(Output("main-plot", "figure"), Input("slider", "value"))
def move_point(value):
    axes = {"xaxis": {"range": [0, 100]}, "yaxis": {"range": [0, 2]}}
    return {"data": [{"type": "scatter", "x": [value], "y": [1]}], "layout": axes}


if __name__ == "__main__":
    listener = listen("127.0.0.1", 0)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    serve(app.server, listener, workers=2)
