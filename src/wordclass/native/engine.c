/* Bindings of the network: choose an engine, and check every shape and index before it runs. */
#include "buffers.h"
#include "network_types.h"

enum { MOST_UNITS = 1 << 14, MOST_OUTPUTS = 1 << 20, MOST_WINDOW = 31, MOST_FEATURES = 64 };
static const char LAYER[] = "wordclass.layer";

static const Engine *engines[MOST_ENGINES];
static int engine_count;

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

static int within(Py_ssize_t value, Py_ssize_t low, Py_ssize_t high) { return low <= value && value <= high; }

static int wider(int widest, const Layer *layer) {
    int most = layer->inputs > layer->outputs ? layer->inputs : layer->outputs;
    return most > widest ? most : widest;
}

/* NULL after any failure so far. */
static void *scratch_for(Borrowed *held, Scratch *scratch, int widest, size_t more_floats) {
    if (held->failed) return NULL;
    void *memory = new_scratch(scratch, widest, more_floats);
    held->failed = !memory;
    return memory ? memory : PyErr_NoMemory();
}

static void free_layer(PyObject *capsule) { free(PyCapsule_GetPointer(capsule, LAYER)); }

static PyObject *pack_layer(PyObject *module, PyObject *args) {
    const char *name;
    PyObject *weight_array, *scale_array, *bias_array, *capsule = NULL;
    Layer shape = {0};
    if (!PyArg_ParseTuple(args, "sOOOiip", &name, &weight_array, &scale_array, &bias_array,
                          &shape.activation, &shape.passes, &shape.rectified))
        return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t weight_count, outputs, bias_count;
    shape.engine = engine_named(&held, name);
    const int8_t *weights = borrow(&held, weight_array, 1, PyBUF_SIMPLE, &weight_count);
    const float *scales = borrow(&held, scale_array, 4, PyBUF_SIMPLE, &outputs);
    const float *bias = borrow(&held, bias_array, 4, PyBUF_SIMPLE, &bias_count);
    Py_ssize_t inputs = outputs ? weight_count / outputs : 0;
    int beyond = 0;
    for (Py_ssize_t i = 0; i < weight_count; i++) beyond |= abs(weights[i]) > LARGEST_WEIGHT;
    require(&held, !beyond, "a weight has more than 7 bits");
    if (require(&held, within(inputs, 1, MOST_UNITS) && outputs <= MOST_OUTPUTS &&
                       inputs * outputs == weight_count && bias_count == outputs &&
                       within(shape.passes, 1, 2), "a layer's arrays do not fit each other")) {
        shape.inputs = (int)inputs, shape.outputs = (int)outputs;
        Layer *layer = new_layer(shape, weights, scales, bias);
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
    void *memory = scratch_for(&held, &s, wider(0, layer), 0);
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

/* Fills `stack`, which must start from `inputs`, and raises `widest`. Returns its outputs, or 0. */
static int read_stack(Borrowed *held, const Engine *engine, PyObject *layers, int inputs, Stack *stack,
                      int *widest) {
    stack->count = 0;
    Py_ssize_t count = PyTuple_Size(layers);
    require(held, count <= MOST_LAYERS, "too many layers");
    while (!held->failed && stack->count < count) {
        const Layer *layer = PyCapsule_GetPointer(PyTuple_GetItem(layers, stack->count), LAYER);
        if (!layer) held->failed = 1;
        else if (require(held, layer->engine == engine && layer->inputs == inputs, "the layers do not fit each other")) {
            stack->layers[stack->count++] = layer;
            inputs = layer->outputs, *widest = wider(*widest, layer);
        }
    }
    return stack->count ? inputs : 0;
}

/* Fills `table` from what `table` in tagging/compiled.py gives. Returns a row's size. */
static int read_table(Borrowed *held, PyObject *parts, int features, Table *table) {
    PyObject *keys, *values, *scales, *starts;
    Py_ssize_t rows, value_count, scale_count, start_count, run;
    if (!require(held, PyTuple_Check(parts), "a table is not a tuple")) return 0;
    held->failed = !PyArg_ParseTuple(parts, "OOOOinii", &keys, &values, &scales, &starts, &table->shift, &run,
                                     &table->first_feature, &table->last_feature);
    if (held->failed) return 0;
    table->starts = borrow(held, starts, 4, PyBUF_SIMPLE, &start_count);
    table->keys = borrow(held, keys, 8, PyBUF_SIMPLE, &rows);
    table->values = borrow(held, values, 1, PyBUF_SIMPLE, &value_count);
    table->scales = borrow(held, scales, 4, PyBUF_SIMPLE, &scale_count);
    Py_ssize_t size = rows ? value_count / rows : 0;
    int fits = within(size, 1, MOST_OUTPUTS) && size * rows == value_count && scale_count == rows &&
               table->first_feature >= 0 && table->last_feature <= features && within(run, 1, rows) &&
               within(table->shift, 40, 63) && start_count == (Py_ssize_t)1 << (64 - table->shift);
    table->rows = (size_t)rows, table->run = (size_t)run;
    return table->size = require(held, fits, "a table's arrays do not fit each other") ? (int)size : 0;
}

/* Rows have 8 or 16 bits an entry, and their size says which. */
static int are_narrow(Borrowed *held, const void *rows, Py_ssize_t bytes, Py_ssize_t words, Py_ssize_t row_size) {
    Py_ssize_t each = words ? bytes / words : row_size;
    int is_wide = each == 2 * row_size && (uintptr_t)rows % 2 == 0;
    require(held, each * words == bytes && (each == row_size || is_wide), "the rows do not fit the words");
    return !is_wide;
}

static PyObject *encode(PyObject *module, PyObject *args) {
    const char *name;
    Encoder e;
    PyObject *tables, *layers, *unit_array, *key_array, *row_array;
    if (!PyArg_ParseTuple(args, "sO!iO!OfiOO", &name, &PyTuple_Type, &tables, &e.embeddings, &PyTuple_Type,
                          &layers, &unit_array, &e.limit, &e.features, &key_array, &row_array))
        return NULL;
    NOTHING_BORROWED(held);
    const Engine *engine = engine_named(&held, name);
    Py_ssize_t table_count = PyTuple_Size(tables), row_size, key_count, byte_count;
    e.units = borrow(&held, unit_array, 4, PyBUF_SIMPLE, &row_size);
    const uint64_t *keys = borrow(&held, key_array, 8, PyBUF_SIMPLE, &key_count);
    void *rows = borrow(&held, row_array, 1, PyBUF_WRITABLE, &byte_count);
    require(&held, within(table_count, 1, MOST_TABLES) && within(e.embeddings, table_count - 1, table_count) &&
                   within(e.features, 1, MOST_FEATURES) && within(row_size, 1, 2 * MOST_OUTPUTS),
            "the encoder's shape is out of range");
    int embedded = 0, sparse = 0, widest = e.row_size = (int)row_size;
    for (e.table_count = 0; !held.failed && e.table_count < table_count; e.table_count++) {
        int size = read_table(&held, PyTuple_GetItem(tables, e.table_count), e.features, &e.tables[e.table_count]);
        *(e.table_count < e.embeddings ? &embedded : &sparse) += size;
    }
    int projected = read_stack(&held, engine, layers, embedded, &e.stack, &widest);
    Py_ssize_t words = held.failed ? 0 : key_count / e.features;
    e.narrow = are_narrow(&held, rows, byte_count, words, row_size);
    require(&held, !embedded == !projected && projected <= row_size && sparse <= row_size &&
                   words * e.features == key_count,
            "the encoder's arrays do not fit its shape");
    Scratch scratch;
    void *memory = scratch_for(&held, &scratch, widest, 0);
    if (memory) {
        PyThreadState *thread = release_gil_for(8 * words); /* a word costs as much as 8 tokens */
        engine->encode(&e, keys, (size_t)words, rows, &scratch);
        retake_gil(thread);
    }
    free(memory);
    give_back(&held);
    return held.failed ? NULL : Py_NewRef(Py_None);
}

/* Checks each token's word and each sentence's bounds. Returns the longest sentence's length. */
static int64_t check_job(Borrowed *held, const Network *net, const Job *job, Py_ssize_t bound_count,
                         Py_ssize_t words, Py_ssize_t kinds) {
    int64_t longest = 0;
    int sound = !held->failed && words >= EDGE_ROWS && words < INT32_MAX && bound_count &&
                job->bounds[0] == 0 && job->bounds[bound_count - 1] == job->tokens;
    for (Py_ssize_t i = 1; sound && i < bound_count; i++) {
        sound = job->bounds[i - 1] <= job->bounds[i];
        if (sound && job->bounds[i] - job->bounds[i - 1] > longest) longest = job->bounds[i] - job->bounds[i - 1];
    }
    for (int64_t i = 0; sound && i < job->tokens; i++) {
        int32_t word = job->numbers[i];
        if (!(sound = 0 <= word && word < words - EDGE_ROWS)) break;
        int32_t kind = job->kinds[word + EDGE_ROWS];
        sound = (kind < kinds) & ((kind >= 0) | (!net->chain & ((~kind & LABEL_MASK) < net->labels)));
    }
    require(held, sound, "a word or a sentence is out of range");
    return longest;
}

static PyObject *tag(PyObject *module, PyObject *args) {
    const char *name;
    Network net;
    Job job;
    PyObject *bias, *first, *second, *priors, *sides, *chain, *rows, *kinds, *numbers, *bounds;
    if (!PyArg_ParseTuple(args, "s(iiiiiifffffff)iOO!O!OOOfOOOO", &name, &net.labels, &net.window,
                          &net.hidden, &net.direct_window, &net.second_window, &net.second_stride,
                          &net.hidden_step, &net.direct_step, &net.first_sharpness,
                          &net.second_sharpness, &net.threshold, &net.verb_threshold,
                          &net.verb_margin, &net.activation, &bias, &PyTuple_Type, &first,
                          &PyTuple_Type, &second, &priors, &sides, &chain,
                          &net.link_range, &rows, &kinds, &numbers, &bounds))
        return NULL;
    NOTHING_BORROWED(held);
    if (!require(&held, within(net.labels, 1, MOST_UNITS) && within(net.hidden, 0, MOST_UNITS) &&
                        within(net.window, 1, MOST_WINDOW) && within(net.direct_window, !net.hidden, MOST_WINDOW) &&
                        within(net.second_window, 1, MOST_WINDOW) && within(net.second_stride, 1, MOST_WINDOW),
                 "the network's shape is out of range"))
        return NULL;
    const Engine *engine = engine_named(&held, name);
    net.padded = ROUND_UP(net.labels, LANES);
    Py_ssize_t row_size = (Py_ssize_t)net.window * net.hidden + (Py_ssize_t)net.direct_window * net.labels;
    int widest = net.padded;
    int first_outputs = read_stack(&held, engine, first, net.hidden, &net.first, &widest);
    int second_outputs = read_stack(&held, engine, second, net.second_window * net.hidden, &net.second, &widest);
    require(&held, first_outputs == (net.hidden ? net.labels : 0) && (!second_outputs || second_outputs == net.labels),
            "the last layer does not fit the labels");
    Py_ssize_t bias_count, prior_count, side_count, chain_count, byte_count, words, tokens, bound_count;
    net.bias = borrow(&held, bias, 4, PyBUF_SIMPLE, &bias_count);
    net.priors = borrow(&held, priors, 4, PyBUF_SIMPLE, &prior_count);
    net.sides = borrow(&held, sides, 4, PyBUF_SIMPLE, &side_count);
    net.chain = borrow(&held, chain, 4, PyBUF_SIMPLE, &chain_count);
    job.rows = borrow(&held, rows, 1, PyBUF_SIMPLE, &byte_count);
    job.kinds = borrow(&held, kinds, 4, PyBUF_SIMPLE, &words);
    job.numbers = borrow(&held, numbers, 4, PyBUF_SIMPLE, &tokens);
    job.bounds = borrow(&held, bounds, 8, PyBUF_SIMPLE, &bound_count);
    job.tokens = tokens;
    job.narrow = are_narrow(&held, job.rows, byte_count, words, row_size);
    job.row_bytes = (size_t)row_size << !job.narrow;
    if (!chain_count) net.chain = NULL;
    require(&held, bias_count == net.hidden && side_count == 2 * net.padded &&
                   (!net.chain || chain_count == (Py_ssize_t)(3 * net.labels + 4) * net.padded),
            "the network's arrays do not fit its shape");
    int64_t longest = check_job(&held, &net, &job, bound_count, words, prior_count / net.padded);

    Scratch scratch;
    size_t score_rows = net.chain ? 2 * (size_t)longest + 2 : 3 * BLOCK;
    void *memory = scratch_for(&held, &scratch, widest, score_rows * net.padded);
    PyObject *labels = memory ? PyBytes_FromStringAndSize(NULL, 2 * tokens) : NULL;
    PyObject *confidences = labels ? PyBytes_FromStringAndSize(NULL, 4 * tokens) : NULL;
    PyObject *result = NULL;
    if (confidences) {
        job.scores = scratch.more;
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
    {"encode", encode, METH_VARARGS, NULL},
    {"tag", tag, METH_VARARGS, NULL},
    {NULL},
};

int add_engine(PyObject *module) {
    engine_count = find_engines(engines);
    return PyModule_AddFunctions(module, functions);
}
