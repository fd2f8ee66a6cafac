function mhbench_serve
% Call one optimizer after another, as interpreter.py orders.
home = pwd;
addpath(home);
warning('off', 'all');
mhbench_prepare();
% Ours come last, for those who lack the toolboxes that have these functions.
addpath(fullfile(home, 'toolbox'), '-end');
% The first message shows whether line feeds arrive as they were sent.
mhbench_ask(typecast(uint8([10 0 0 0 0 0 0 0]), 'double'));
while true
    order = load(fullfile(home, 'order.mat'));
    mhbench_seed(order.seed);
    cd(fullfile(home, order.folder));
    try
        forget();
        order.inputs{order.objective} = @mhbench_ask;
        feval(order.name, order.inputs{:});
    catch failure
        write_down(failure, fullfile(home, 'failure.txt'));
    end
    cd(home);
    % This number is READY in interpreter.py: the search has ended.
    mhbench_ask(7.654321098765432e-290);
end
end

function forget
% No run may depend on an earlier one, through a global or a persistent variable.
clear global
here = what('.');
names = regexprep(here.m, '\.m$', '');
clear(names{:});
end

function write_down(failure, path)
file = fopen(path, 'w', 'n', 'UTF-8');
for frame = reshape(failure.stack, 1, [])
    fprintf(file, '%s:%d\n', frame.file, frame.line);
end
fprintf(file, '\n%s', failure.message);
fclose(file);
end
