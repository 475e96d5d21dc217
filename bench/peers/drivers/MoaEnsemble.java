import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import moa.classifiers.Classifier;
import moa.core.Utils;
import moa.options.ClassOption;

/** The classifier that the setting `learner` names, as on MOA's command line. MOA is under the GPL, and is not shipped. */
public class MoaEnsemble {
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    int chunkSize = Integer.parseInt(arguments[2]);
    int classes = Integer.parseInt(arguments[3]);
    double cap = Double.parseDouble(arguments[4]);
    double warmUp = Double.parseDouble(arguments[5]);
    int firstScored = Integer.parseInt(arguments[6]);
    Map<String, String> settings = new HashMap<>();
    for (String setting : Arrays.copyOfRange(arguments, 7, arguments.length)) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts.length == 2 ? parts[1] : "");
    }
    Stream stream = new Stream(folder, classes);
    if (warmUp > 0) runPass(folder, stream, settings, chunkSize, firstScored, classes, warmUp);
    runPass(folder, stream, settings, chunkSize, firstScored, classes, cap);
  }

  static void runPass(
      Path folder, Stream stream, Map<String, String> settings, int chunkSize, int firstScored, int classes, double cap)
      throws Exception {
    int rows = stream.labels.limit();
    Classifier learner = (Classifier) ClassOption.cliStringToObject(settings.get("learner"), Classifier.class, null);
    learner.setRandomSeed(Integer.parseInt(settings.getOrDefault("seed", "1")));
    learner.setModelContext(stream.header);
    learner.prepareForUse();
    // ROSE builds its ensemble at the first prediction, and fails if it learns before one.
    if (settings.containsKey("predict-first")) learner.getVotesForInstance(stream.row(0));

    ByteBuffer output = ByteBuffer.allocate(Double.BYTES * (rows * (1 + classes) + 1)).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer clock = ByteBuffer.allocate(Double.BYTES * (rows / chunkSize + 1)).order(ByteOrder.LITTLE_ENDIAN);
    ThreadMXBean thread = ManagementFactory.getThreadMXBean();
    double cpuSeconds = 0;
    int reached = 0;
    double seconds = 0;
    for (int index = 0, start = 0; start < rows && seconds <= cap; index++, start += chunkSize) {
      int end = index < firstScored ? start : Math.min(rows, start + chunkSize);
      List<Instance> chunk = IntStream.range(start, end).mapToObj(stream::row).toList();
      List<Instance> arrived = stream.arrivalsAfter(index);
      List<double[]> votes = new ArrayList<>();
      long cpuBegan = thread.getCurrentThreadCpuTime();
      long began = System.nanoTime();
      boolean immediate = settings.containsKey("immediate") && index >= firstScored;
      for (Instance row : chunk) {
        votes.add(learner.getVotesForInstance(row));
        if (immediate) learner.trainOnInstance(row);
      }
      if (!immediate) for (Instance row : arrived) learner.trainOnInstance(row);
      seconds += (System.nanoTime() - began) / 1e9;
      cpuSeconds += (thread.getCurrentThreadCpuTime() - cpuBegan) / 1e9;
      clock.putDouble(seconds);
      reached = Math.min(rows, start + chunkSize);
      for (double[] vote : votes) writePrediction(output, Arrays.copyOf(vote, classes));
    }
    output.putDouble(seconds);
    Files.write(folder.resolve("output.f64"), Arrays.copyOf(output.array(), output.position()));
    Files.write(folder.resolve("clock.f64"), Arrays.copyOf(clock.array(), clock.position()));
    ByteBuffer rate = ByteBuffer.allocate(Double.BYTES).order(ByteOrder.LITTLE_ENDIAN).putDouble(reached / cpuSeconds);
    Files.write(folder.resolve("rate.f64"), rate.array());
  }

  /** Votes are not normalised, and may all be zero. */
  static void writePrediction(ByteBuffer output, double[] votes) {
    double total = Utils.sum(votes);
    output.putDouble(Utils.maxIndex(votes));
    for (double vote : votes) output.putDouble(total > 0 && Double.isFinite(total) ? vote / total : 1.0 / votes.length);
  }

  static class Stream {
    final IntBuffer labels;
    final IntBuffer arrivals;
    final IntBuffer arrivalOffsets;
    final IntBuffer offsets;
    final IntBuffer columns;
    final DoubleBuffer values;
    final InstancesHeader header;

    Stream(Path folder, int classes) throws IOException {
      labels = read(folder, "labels.i32").asIntBuffer();
      arrivals = read(folder, "arrivals.i32").asIntBuffer();
      arrivalOffsets = read(folder, "arrival-offsets.i32").asIntBuffer();
      offsets = read(folder, "offsets.i32").asIntBuffer();
      columns = read(folder, "columns.i32").asIntBuffer();
      values = read(folder, "values.f64").asDoubleBuffer();
      IntBuffer levels = read(folder, "levels.i32").asIntBuffer();
      List<Attribute> attributes = new ArrayList<>();
      while (levels.hasRemaining()) attributes.add(attribute("column" + attributes.size(), levels.get()));
      attributes.add(attribute("class", classes));
      header = new InstancesHeader(new Instances("stream", attributes, 0));
      header.setClassIndex(attributes.size() - 1);
    }

    List<Instance> arrivalsAfter(int chunk) {
      IntStream places = IntStream.range(arrivalOffsets.get(chunk), arrivalOffsets.get(chunk + 1));
      return places.map(arrivals::get).mapToObj(this::row).toList();
    }

    /** Dense even for words: the trees read cells by index, which a sparse instance has to search for. */
    Instance row(int row) {
      double[] cells = new double[header.numAttributes()];
      for (int i = offsets.get(row); i < offsets.get(row + 1); i++) cells[columns.get(i)] = values.get(i);
      cells[header.classIndex()] = labels.get(row);
      Instance instance = new DenseInstance(1, cells);
      instance.setDataset(header);
      return instance;
    }

    static Attribute attribute(String name, int levels) {
      if (levels == 0) return new Attribute(name);
      return new Attribute(name, IntStream.range(0, levels).mapToObj(String::valueOf).toList());
    }

    static ByteBuffer read(Path folder, String name) throws IOException {
      return ByteBuffer.wrap(Files.readAllBytes(folder.resolve(name))).order(ByteOrder.LITTLE_ENDIAN);
    }
  }
}
