/* Bindings of the network: choose an engine, and check every shape and index before it runs. */
#include "buffers.h"
#include "network_types.h"

#if defined(ON_X86) && defined(_MSC_VER)
#include <intrin.h>
#endif

enum { MOST_UNITS = 1 << 14, MOST_OUTPUTS = 1 << 20, MOST_WINDOW = 31, ALIGNMENT = 64 };
static const char LAYER[] = "wordclass.layer";

static const Engine *engines[4]; /* those that this processor runs, fastest first */
static int engine_count;

static void find_engines(void) {
    engine_count = 0;
#if defined(ON_X86) && defined(_MSC_VER)
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    unsigned long long saved = basic[2] >> 27 & 1 ? _xgetbv(0) : 0; /* what the system preserves */
    unsigned f_bw_vl = 1u << 16 | 1u << 30 | 1u << 31;
    if ((saved & 0xE6) == 0xE6 && (extended[1] & f_bw_vl) == f_bw_vl && extended[2] >> 11 & 1)
        engines[engine_count++] = &vnni_engine;
    if ((saved & 6) == 6 && extended[1] >> 5 & 1) engines[engine_count++] = &avx2_engine;
#elif defined(ON_X86)
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        engines[engine_count++] = &vnni_engine;
    if (__builtin_cpu_supports("avx2")) engines[engine_count++] = &avx2_engine;
#endif
    engines[engine_count++] = &portable_engine;
}

static const Engine *engine_named(Borrowed *held, const char *name) {
    for (int i = 0; i < engine_count; i++)
        if (!strcmp(engines[i]->name, name)) return engines[i];
    require(held, 0, "this processor cannot run that engine");
    return NULL;
}

static PyObject *engine_names(PyObject *module, PyObject *unused) {
    PyObject *names = PyList_New(engine_count);
    for (int i = 0; names && i < engine_count; i++) {
        PyObject *name = PyUnicode_FromString(engines[i]->name);
        if (name) PyList_SetItem(names, i, name);
        else Py_CLEAR(names);
    }
    return names;
}

static void *aligned(void *memory) { return (char *)memory + (-(uintptr_t)memory & (ALIGNMENT - 1)); }

static int wider(int stride, const Layer *layer) {
    int most = layer->inputs > layer->columns ? layer->inputs : layer->columns;
    return most > stride ? most : stride;
}

/* Lays out `scratch` and `floats` more floats in one block, which the caller frees. */
static void *new_scratch(Borrowed *held, Scratch *scratch, int widest, size_t floats, float **more) {
    if (held->failed) return NULL;
    scratch->stride = ROUND_UP(widest, ALIGNMENT);
    size_t cells = (size_t)BLOCK * scratch->stride;
    void *memory = malloc(ALIGNMENT + 13 * cells + 4 * floats);
    if (!memory) {
        held->failed = 1;
        return PyErr_NoMemory();
    }
    scratch->x = aligned(memory);
    scratch->y = scratch->x + cells;
    scratch->sums = (int32_t *)(scratch->y + cells);
    scratch->levels = (uint8_t *)(scratch->sums + cells);
    if (more) *more = (float *)(scratch->levels + cells);
    return memory;
}

static void free_layer(PyObject *capsule) { free(PyCapsule_GetPointer(capsule, LAYER)); }

static PyObject *pack_layer(PyObject *module, PyObject *args) {
    const char *name;
    PyObject *weight_array, *scale_array, *bias_array, *capsule = NULL;
    int activation, passes;
    if (!PyArg_ParseTuple(args, "sOOOii", &name, &weight_array, &scale_array, &bias_array,
                          &activation, &passes))
        return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t weight_count, outputs, bias_count;
    const Engine *engine = engine_named(&held, name);
    const int8_t *weights = borrow(&held, weight_array, 1, PyBUF_SIMPLE, &weight_count);
    const float *scales = borrow(&held, scale_array, 4, PyBUF_SIMPLE, &outputs);
    const float *bias = borrow(&held, bias_array, 4, PyBUF_SIMPLE, &bias_count);
    Py_ssize_t inputs = outputs ? weight_count / outputs : 0;
    if (require(&held, 0 < inputs && inputs <= MOST_UNITS && outputs <= MOST_OUTPUTS &&
                       inputs * outputs == weight_count && bias_count == outputs &&
                       (passes == 1 || passes == 2), "a layer's arrays do not fit each other")) {
        size_t panel = engine->panel, quads = ROUND_UP(inputs, 8) / 4;
        size_t columns = ROUND_UP(ROUND_UP((size_t)outputs, LANES), panel);
        Layer *layer = calloc(1, sizeof *layer + ALIGNMENT + columns * (12 + 4 * quads));
        if (layer) {
            float *floats = aligned(layer + 1);
            *layer = (Layer){engine, (int)inputs, (int)outputs, activation, passes, (int)quads,
                             (int)columns, (int8_t *)(floats + 3 * columns),
                             floats, floats + columns, floats + 2 * columns};
            for (size_t o = 0; o < (size_t)outputs; o++) {
                int8_t *packed = layer->weights + (o / panel * quads * panel + o % panel) * 4;
                int32_t sum = 0;
                for (size_t i = 0; i < (size_t)inputs; i++)
                    sum += packed[i / 4 * panel * 4 + i % 4] = weights[o * inputs + i];
                layer->sums[o] = (float)sum, layer->scales[o] = scales[o], layer->bias[o] = bias[o];
            }
        }
        capsule = layer ? PyCapsule_New(layer, LAYER, free_layer) : PyErr_NoMemory();
        if (!capsule) free(layer);
    }
    give_back(&held);
    return capsule;
}

static PyObject *apply_layer(PyObject *module, PyObject *args) {
    PyObject *capsule, *x_array, *y_array;
    if (!PyArg_ParseTuple(args, "OOO", &capsule, &x_array, &y_array)) return NULL;
    const Layer *layer = PyCapsule_GetPointer(capsule, LAYER);
    if (!layer) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t x_count, y_count, inputs = layer->inputs, outputs = layer->outputs;
    const float *x = borrow(&held, x_array, 4, PyBUF_SIMPLE, &x_count);
    float *y = borrow(&held, y_array, 4, PyBUF_WRITABLE, &y_count);
    Py_ssize_t count = x_count / inputs;
    require(&held, count * inputs == x_count && count * outputs == y_count, "the arrays do not fit the layer");
    Scratch s;
    void *memory = new_scratch(&held, &s, wider(0, layer), 0, NULL);
    if (memory) {
        PyThreadState *thread = release_gil_for(count);
        for (Py_ssize_t first = 0; first < count; first += BLOCK) {
            Py_ssize_t rows = count - first < BLOCK ? count - first : BLOCK;
            for (Py_ssize_t r = 0; r < rows; r++) memcpy(s.x + r * s.stride, x + (first + r) * inputs, 4 * inputs);
            layer->engine->apply(layer, &s, (int)rows);
            for (Py_ssize_t r = 0; r < rows; r++) memcpy(y + (first + r) * outputs, s.x + r * s.stride, 4 * outputs);
        }
        retake_gil(thread);
    }
    free(memory);
    give_back(&held);
    return held.failed ? NULL : Py_NewRef(Py_None);
}

static PyObject *bag(PyObject *module, PyObject *args) {
    const char *name;
    PyObject *known_array, *value_array, *scale_array, *key_array, *total_array;
    Py_ssize_t each, rows, value_count, scale_count, count, total_count;
    if (!PyArg_ParseTuple(args, "sOOOOnO", &name, &known_array, &value_array, &scale_array,
                          &key_array, &each, &total_array))
        return NULL;
    NOTHING_BORROWED(held);
    const Engine *engine = engine_named(&held, name);
    Table table;
    table.keys = borrow(&held, known_array, 8, PyBUF_SIMPLE, &rows);
    table.values = borrow(&held, value_array, 1, PyBUF_SIMPLE, &value_count);
    table.scales = borrow(&held, scale_array, 4, PyBUF_SIMPLE, &scale_count);
    const uint64_t *keys = borrow(&held, key_array, 8, PyBUF_SIMPLE, &count);
    float *totals = borrow(&held, total_array, 4, PyBUF_WRITABLE, &total_count);
    Py_ssize_t size = rows ? value_count / rows : 0;
    if (require(&held, 0 < size && size <= MOST_OUTPUTS && scale_count == rows && each > 0 &&
                       count % each == 0 && count / each * size == total_count,
                "a table's arrays do not fit each other")) {
        table.rows = rows, table.size = size;
        PyThreadState *thread = release_gil_for(count);
        engine->bag(&table, keys, count, each, totals);
        retake_gil(thread);
    }
    give_back(&held);
    return held.failed ? NULL : Py_NewRef(Py_None);
}

/* Fills `stack`, which must lead from `inputs` to the labels. Returns the stride it needs. */
static int read_stack(Borrowed *held, const Engine *engine, PyObject *layers, int inputs, int labels,
                      Stack *stack, int stride) {
    stack->count = 0;
    Py_ssize_t count = PyTuple_Size(layers);
    require(held, count <= MOST_LAYERS, "too many layers");
    while (!held->failed && stack->count < count) {
        const Layer *layer = PyCapsule_GetPointer(PyTuple_GetItem(layers, stack->count), LAYER);
        if (!layer) held->failed = 1;
        else if (require(held, layer->engine == engine && layer->inputs == inputs, "the layers do not fit each other")) {
            stack->layers[stack->count++] = layer;
            inputs = layer->outputs, stride = wider(stride, layer);
        }
    }
    require(held, !count || inputs == labels, "the last layer does not fit the labels");
    return stride;
}

static int within(int value, int low, int high) { return low <= value && value <= high; }

/* Checks each token's word and each sentence's bounds. Returns the longest sentence's length. */
static int64_t check_job(Borrowed *held, const Job *job, Py_ssize_t bound_count, Py_ssize_t words,
                         Py_ssize_t kinds) {
    int64_t longest = 0;
    int sound = !held->failed && words >= EDGE_ROWS && words < INT32_MAX && bound_count &&
                job->bounds[0] == 0 && job->bounds[bound_count - 1] == job->tokens;
    for (Py_ssize_t i = 1; sound && i < bound_count; i++) {
        sound = job->bounds[i - 1] <= job->bounds[i];
        if (sound && job->bounds[i] - job->bounds[i - 1] > longest) longest = job->bounds[i] - job->bounds[i - 1];
    }
    for (int64_t i = 0; sound && i < job->tokens; i++) {
        int32_t word = job->numbers[i];
        sound = 0 <= word && word < words - EDGE_ROWS && (uint32_t)job->kinds[word + EDGE_ROWS] < (size_t)kinds;
    }
    require(held, sound, "a word or a sentence is out of range");
    return longest;
}

static PyObject *tag(PyObject *module, PyObject *args) {
    const char *name;
    Network net;
    Job job;
    PyObject *bias, *first, *second, *priors, *chain, *rows, *kinds, *numbers, *bounds;
    if (!PyArg_ParseTuple(args, "s(iiiiiifffff)iOO!O!OOOOOO", &name, &net.labels, &net.window,
                          &net.hidden, &net.direct_window, &net.second_window, &net.second_stride,
                          &net.hidden_step, &net.direct_step, &net.first_sharpness,
                          &net.second_sharpness, &net.threshold, &net.activation, &bias,
                          &PyTuple_Type, &first, &PyTuple_Type, &second, &priors, &chain, &rows,
                          &kinds, &numbers, &bounds))
        return NULL;
    NOTHING_BORROWED(held);
    if (!require(&held, within(net.labels, 1, MOST_UNITS) && within(net.hidden, 0, MOST_UNITS) &&
                        within(net.window, 1, MOST_WINDOW) && within(net.direct_window, !net.hidden, MOST_WINDOW) &&
                        within(net.second_window, 1, MOST_WINDOW) && within(net.second_stride, 1, MOST_WINDOW),
                 "the network's shape is out of range"))
        return NULL;
    const Engine *engine = engine_named(&held, name);
    net.padded = ROUND_UP(net.labels, LANES);
    job.row_size = (size_t)net.window * net.hidden + (size_t)net.direct_window * net.labels;
    int stride = read_stack(&held, engine, first, net.hidden, net.labels, &net.first, net.padded);
    stride = read_stack(&held, engine, second, net.second_window * net.hidden, net.labels, &net.second, stride);
    Py_ssize_t bias_count, prior_count, chain_count, entry_count, words, tokens, bound_count;
    net.bias = borrow(&held, bias, 4, PyBUF_SIMPLE, &bias_count);
    net.priors = borrow(&held, priors, 4, PyBUF_SIMPLE, &prior_count);
    net.chain = borrow(&held, chain, 4, PyBUF_SIMPLE, &chain_count);
    job.rows = borrow(&held, rows, 2, PyBUF_SIMPLE, &entry_count);
    job.kinds = borrow(&held, kinds, 4, PyBUF_SIMPLE, &words);
    job.numbers = borrow(&held, numbers, 4, PyBUF_SIMPLE, &tokens);
    job.bounds = borrow(&held, bounds, 8, PyBUF_SIMPLE, &bound_count);
    job.tokens = tokens;
    if (!chain_count) net.chain = NULL;
    require(&held, bias_count == net.hidden && !net.hidden == !net.first.count &&
                   (size_t)entry_count == words * job.row_size &&
                   (!net.chain || chain_count == (Py_ssize_t)(3 * net.labels + 4) * net.padded),
            "the network's arrays do not fit its shape");
    int64_t longest = check_job(&held, &job, bound_count, words, prior_count / net.padded);

    Scratch scratch;
    size_t score_rows = net.chain ? 2 * (size_t)longest + 2 : 2 * BLOCK;
    void *memory = new_scratch(&held, &scratch, stride, score_rows * net.padded, &job.scores);
    PyObject *labels = memory ? PyBytes_FromStringAndSize(NULL, 2 * tokens) : NULL;
    PyObject *confidences = labels ? PyBytes_FromStringAndSize(NULL, 4 * tokens) : NULL;
    PyObject *result = NULL;
    if (confidences) {
        job.lattice = job.scores;
        job.labels = (uint16_t *)PyBytes_AsString(labels);
        job.confidences = (float *)PyBytes_AsString(confidences);
        PyThreadState *thread = release_gil_for(tokens);
        engine->tag(&net, &job, &scratch);
        retake_gil(thread);
        result = PyTuple_Pack(2, labels, confidences);
    }
    Py_XDECREF(labels);
    Py_XDECREF(confidences);
    free(memory);
    give_back(&held);
    return result;
}

static PyMethodDef functions[] = {
    {"engines", engine_names, METH_NOARGS, NULL},
    {"pack_layer", pack_layer, METH_VARARGS, NULL},
    {"apply_layer", apply_layer, METH_VARARGS, NULL},
    {"bag", bag, METH_VARARGS, NULL},
    {"tag", tag, METH_VARARGS, NULL},
    {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_network", NULL, -1, functions};

PyMODINIT_FUNC PyInit__network(void) {
    find_engines();
    return PyModule_Create(&definition);
}
