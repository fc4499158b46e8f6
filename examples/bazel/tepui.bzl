"""Rules that compile shaders with tepui.

An action declares all that it uses: Node, tepui's files, the shader and what it includes. It reads no environment and
writes only its outputs, so it can run in a persistent worker, in a sandbox or on a remote executor.
"""

TepuiInfo = provider("The files that make up the compiler.", fields = ["node", "script", "files"])

def _tepui_compiler_impl(ctx):
    return [TepuiInfo(node = ctx.file.node, script = ctx.file.script, files = depset(ctx.files.packages))]

tepui_compiler = rule(
    doc = "Names the Node and the copy of tepui that actions run.",
    implementation = _tepui_compiler_impl,
    attrs = {
        "node": attr.label(doc = "Node, for the machine that runs actions.", allow_single_file = True, mandatory = True),
        "script": attr.label(doc = "tepui's dist/tepui.cjs.", allow_single_file = True, mandatory = True),
        "packages": attr.label_list(doc = "The files of tepui and of the packages that it needs.", allow_files = True),
    },
)

_EXTENSIONS = {"spirv": "spv", "wgsl": "wgsl", "glsl-es": "glsl"}

def _compile(ctx, sources, variants, output):
    tepui = ctx.attr.compiler[TepuiInfo]

    # A worker is started with the arguments before the flag file, and gets those in it with each request.
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")

    # Bazel decides how many actions run at once.
    args.add_all(["--jobs", "1", "--target", ctx.attr.target])
    args.add_all(ctx.attr.defines, format_each = "-D%s")
    for folder in ctx.attr.includes:
        for root in ["", ctx.bin_dir.path]:
            args.add("-I", "/".join([part for part in [".", root, ctx.label.workspace_root, ctx.label.package, folder] if part]))
    args.add_all(ctx.attr.flags)
    if variants:
        args.add("--variants", variants)
    args.add("--out-dir" if output.is_directory else "-o", output.path)
    args.add("--")
    args.add_all(sources)

    ctx.actions.run(
        mnemonic = "Tepui",
        progress_message = "Compiling the shaders of %{label}",
        executable = tepui.node,
        # A sandbox is made of links, and Node would follow them out of it.
        arguments = ["--preserve-symlinks", "--preserve-symlinks-main", tepui.script.path, "compile", args],
        tools = depset([tepui.script], transitive = [tepui.files]),
        inputs = sources + ctx.files.hdrs + ([variants] if variants else []),
        outputs = [output],
        # tepui would otherwise keep V8's code cache in the home folder.
        env = {"NODE_DISABLE_COMPILE_CACHE": "1"},
        execution_requirements = {"supports-workers": "1", "requires-worker-protocol": "json"},
    )
    return [DefaultInfo(files = depset([output]))]

_ATTRS = {
    "compiler": attr.label(default = "//:tepui", providers = [TepuiInfo], cfg = "exec"),
    "hdrs": attr.label_list(doc = "The files that may be included or imported.", allow_files = True),
    "includes": attr.string_list(doc = "The folders to find them in, from this package."),
    "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
    "target": attr.string(default = "spirv", values = _EXTENSIONS.keys()),
    "flags": attr.string_list(doc = "Other flags of `tepui compile`."),
}

def _tepui_shader_impl(ctx):
    output = ctx.actions.declare_file("%s.%s" % (ctx.label.name, _EXTENSIONS[ctx.attr.target]))
    return _compile(ctx, [ctx.file.src], None, output)

tepui_shader = rule(
    doc = "Compiles one shader to a file such as NAME.spv.",
    implementation = _tepui_shader_impl,
    attrs = dict(_ATTRS, src = attr.label(allow_single_file = True, mandatory = True)),
)

def _tepui_shaders_impl(ctx):
    return _compile(ctx, ctx.files.srcs, ctx.file.variants, ctx.actions.declare_directory(ctx.label.name))

tepui_shaders = rule(
    doc = "Compiles the stages of a pipeline, or all their variants, to the folder NAME.",
    implementation = _tepui_shaders_impl,
    attrs = dict(
        _ATTRS,
        srcs = attr.label_list(allow_files = True, allow_empty = False),
        variants = attr.label(doc = "The matrix of variants.", allow_single_file = [".json"]),
    ),
)
