function value = mhbench_ask(x)
% Send numbers to channel.py, and return its answer. NaN ends the search.
fwrite(2, [1.2345678901234567e-289; double(x(:)); 1.2345678901234567e-289], 'double');
value = fscanf(0, '%f', 'C');
% This is false for NaN, and for the empty answer of a closed stream.
if value == value
    return
end
error('mhbench:over', 'The search is over.');
end
